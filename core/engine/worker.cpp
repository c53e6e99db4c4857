#include "core/engine/worker.hpp"

#include "core/base/parallel.hpp"

namespace nonzero {

class Worker::Observer final : public SolveObserver {
public:
    Observer(Worker& worker, std::uint64_t ticket) : worker_(worker), ticket_(ticket) {}

    void began(const std::string& approach) override { worker_.setActivity("Solving by " + approach); }
    void progressed(std::span<const double> residuals) override {
        const std::scoped_lock lock(worker_.mutex_);
        worker_.progress_.residuals.insert(worker_.progress_.residuals.end(), residuals.begin(),
                                           residuals.end());
    }
    bool cancelled() override { return ticket_ <= worker_.cancelledUpTo_; }
    bool superseded() override { return ticket_ < worker_.lastTicket_; }

private:
    Worker& worker_;
    std::uint64_t ticket_;
};

Worker::Worker(EngineFactory factory, Listener listener)
    : factory_(std::move(factory)), listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Worker::~Worker() {
    cancel();
}

std::uint64_t Worker::submit(Request request) {
    const std::scoped_lock lock(mutex_);
    // An edit lets a factorisation finish; a fresh start, or another matrix, has no use for it.
    if (request.fromZero || (newest_ && !newest_->related(*request.system)))
        cancel();
    newest_ = request.system;
    request.fromZero = request.fromZero || (mailbox_ && mailbox_->fromZero);
    mailbox_ = std::move(request);
    mailArrived_.notify_one();
    return ++lastTicket_;
}

void Worker::compareKernels() {
    const std::scoped_lock lock(mutex_);
    comparisonWanted_ = true;
    comparisonCancelled_ = false;
    mailArrived_.notify_one();
}

void Worker::cancel() {
    comparisonCancelled_ = true;
    cancelledUpTo_ = lastTicket_.load();
}

SolveProgress Worker::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

void Worker::setActivity(std::string activity) {
    const std::scoped_lock lock(mutex_);
    progress_.activity = std::move(activity);
}

void Worker::serve(const std::stop_token& stop) {
    lowerThreadPriority();
    for (;;) {
        std::unique_lock lock(mutex_);
        mailArrived_.wait(lock, stop, [&] { return mailbox_.has_value() || comparisonWanted_; });
        if (stop.stop_requested())
            break;
        const auto request = std::exchange(mailbox_, std::nullopt);
        if (!request) {
            comparisonWanted_ = false;
            lock.unlock();
            compare();
            continue;
        }
        const std::uint64_t ticket = lastTicket_;
        progress_ = {ticket, "", {}, {}};
        lock.unlock();

        try {
            answerSomewhere(ticket, *request);
        } catch (const InputError& refusal) {
            listener_.failed(ticket, refusal.what(), false);
        } catch (const std::exception& error) {
            dropEngine(ticket, request->device, error);
        }
    }
    started_ = {};
}

void Worker::dropEngine(std::uint64_t ticket, const DeviceOptions& options, const std::exception& error) {
    const bool onGpu = options.choice != DeviceChoice::cpu && started_.whyNoGpu.empty();
    started_ = {};
    listener_.failed(ticket, messageOf(error), onGpu && dynamic_cast<const DeviceError*>(&error) != nullptr);
}

void Worker::compare() {
    if (!started_.engine)
        return listener_.compared(std::nullopt, "the device holds no matrix");
    const auto announce = [this, ticket = progress().ticket](const std::string& activity, double /*done*/) {
        if (comparisonCancelled_ || ticket < lastTicket_)
            throw Cancelled();
        listener_.comparing(activity);
    };
    try {
        listener_.compared(started_.engine->compareKernels(announce), "");
    } catch (const std::exception& error) {
        listener_.compared(std::nullopt, messageOf(error));
        if (dynamic_cast<const DeviceError*>(&error) != nullptr &&
            dynamic_cast<const OutOfDeviceMemory*>(&error) == nullptr)
            dropEngine(progress().ticket, startedWith_, error);
    }
}

void Worker::ensureEngine(const Request& request) {
    const DeviceOptions& options = request.device;
    const bool mayFitNow = outgrown_ && (!outgrown_->system->related(*request.system) || request.fromZero);
    if (started_.engine && options == startedWith_ && !mayFitNow)
        return;
    outgrown_.reset();
    setActivity("Starting the device");
    started_ = {};
    started_ = factory_(options);
    startedWith_ = options;
    announceDevice();
}

void Worker::announceDevice(bool outgrown) const {
    const Device& device = started_.engine->device();
    listener_.deviceChanged({device.describe(), started_.whyNoGpu, device.bytesInUse(), outgrown});
}

void Worker::answerSomewhere(std::uint64_t ticket, const Request& request) {
    ensureEngine(request);
    try {
        return answer(ticket, request);
    } catch (const OutOfDeviceMemory&) {
        if (request.device.choice != DeviceChoice::automatic || !started_.whyNoGpu.empty())
            throw;
        started_ = {};
        started_ = {factory_({DeviceChoice::cpu}).engine, "even the vectors do not fit on the GPU"};
        outgrown_ = request;
        announceDevice(true);
    }
    answer(ticket, request);
}

void Worker::answer(std::uint64_t ticket, const Request& request) {
    Engine& engine = *started_.engine;
    Observer observer(*this, ticket);
    setActivity("Sending");
    Answer answer;
    answer.ticket = ticket;
    answer.system = request.system;
    answer.ranked = request.rankDamping.has_value();
    if (request.fromZero)
        engine.forgetSolution();
    if (request.rankDamping) {
        try {
            Ranking ranking =
                engine.rank(request.system, {*request.rankDamping, request.options.rtol}, observer);
            listener_.transferred(answer.transfer = ranking.transfer);
            answer.report = ranking.report;
            answer.x = std::make_shared<const Dense>(std::move(ranking.ranks));
        } catch (const Cancelled&) {
            answer.report.status = Status::cancelled;
        }
    } else {
        listener_.transferred(answer.transfer = engine.update(request.system));
        answer.report = engine.solve(request.options, observer);
        if (answer.report.status != Status::cancelled || !observer.superseded())
            answer.x = std::make_shared<const Dense>(engine.solution());
    }
    answer.residuals = progress().residuals;
    answer.residency = engine.residency();
    announceDevice();
    listener_.answered(std::move(answer));
    if (!observer.superseded() && !request.rankDamping)
        listener_.multiplied(engine.timeProduct());
}

} // namespace nonzero
