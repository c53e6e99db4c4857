#include "core/io/formats/matio_export.hpp"

#include <matio.h>

#include <format>
#include <utility>

namespace nonzero {
namespace {

using OwnedVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio's first complaint. After one it often goes on, with zeros for what it could not read.
std::string& complaint() {
    static std::string message;
    return message;
}

char kindOf(matio_types type) {
    switch (type) {
    case MAT_T_DOUBLE:
    case MAT_T_SINGLE:
        return 'f';
    case MAT_T_INT8:
    case MAT_T_INT16:
    case MAT_T_INT32:
    case MAT_T_INT64:
        return 'i';
    case MAT_T_UINT8:
    case MAT_T_UINT16:
    case MAT_T_UINT32:
    case MAT_T_UINT64:
        return 'u';
    default:
        throw InputError("holds numbers of a type that Nonzero does not read");
    }
}

class Exporter {
public:
    Exporter(const std::string& path, const Send& send)
        : file_(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close), send_(send) {
        if (!file_)
            throw InputError("is a damaged MAT-file");
        while (OwnedVariable next{Mat_VarReadNextInfo(file_.get()), Mat_VarFree}) {
            const matvar_t* const root = roots_.emplace_back(std::move(next)).get();
            list(root, root->name != nullptr ? root->name : "", {});
        }
        if (variables_.empty())
            requireNoComplaint();
    }

    void run(const std::string& wanted) {
        sendInteger(variables_.size());
        for (const Variable& variable : variables_) {
            sendInteger(variable.name.size());
            send_(variable.name.data(), variable.name.size());
            sendInteger(variable.sparse ? 1 : 0);
            sendInteger(variable.vector ? 1 : 0);
        }
        std::size_t chosen = 0;
        try {
            chosen = chooseVariable("", variables_, wanted);
        } catch (const InputError&) {
            return; // the parent finds the same, and can ask
        }
        sendInteger(roots_.size() == 1 && places_[chosen].path.empty() ? 1 : 0);
        sendArray(chosen);
        const std::string& name = variables_[chosen].name;
        for (std::size_t k = 0; k < variables_.size(); ++k)
            if ((name == "A" || name.ends_with(".A")) &&
                variables_[k].name == name.substr(0, name.size() - 1) + "b")
                return sendArray(k);
    }

private:
    /// A variable of the file, and the fields or cells that lead from it to an array.
    struct Place {
        std::size_t root;
        std::vector<std::size_t> path;
    };

    static matvar_t* childOf(const matvar_t* parent, std::size_t k) {
        if (parent->class_type != MAT_C_STRUCT)
            return Mat_VarGetCell(parent, static_cast<int>(k));
        const std::size_t fields = Mat_VarGetNumberOfFields(parent);
        return Mat_VarGetStructFieldByIndex(parent, k % fields, k / fields);
    }

    void list(const matvar_t* variable, const std::string& name, const std::vector<std::size_t>& path) {
        constexpr std::size_t deepest = 4;
        constexpr std::size_t mostCells = 100;
        if (variable == nullptr || variable->rank != 2 || variable->dims == nullptr || name.empty())
            return;
        const std::size_t rows = variable->dims[0];
        const std::size_t columns = variable->dims[1];
        const matio_classes kind = variable->class_type;
        if (kind >= MAT_C_SPARSE && kind <= MAT_C_UINT64 && rows > 0 && columns > 0) {
            variables_.push_back({name, kind == MAT_C_SPARSE, rows == 1 || columns == 1});
            places_.push_back({roots_.size() - 1, path});
        }
        const bool structure = kind == MAT_C_STRUCT;
        if ((!structure && kind != MAT_C_CELL) || variable->data == nullptr || path.size() == deepest)
            return;
        const std::size_t fields = structure ? Mat_VarGetNumberOfFields(variable) : 1;
        for (std::size_t k = 0; k < fields * std::min(rows * columns, mostCells); ++k) {
            auto longer = path;
            longer.push_back(k);
            const std::string element =
                rows * columns == 1 ? name : std::format("{}({})", name, k / fields + 1);
            list(childOf(variable, k),
                 structure ? element + "." + Mat_VarGetStructFieldnames(variable)[k % fields]
                           : std::format("{}{{{}}}", name, k + 1),
                 longer);
        }
    }

    static void requireNoComplaint() {
        if (!complaint().empty())
            throw InputError("is a damaged MAT-file (" + complaint() + ")");
    }

    void sendArray(std::size_t index) {
        const Place& place = places_[index];
        matvar_t* variable = roots_[place.root].get();
        complaint().clear();
        if (std::exchange(loaded_, variable) != variable && Mat_VarReadDataAll(file_.get(), variable) != 0) {
            requireNoComplaint();
            throw InputError(variables_[index].name + " is damaged, or too large for the memory");
        }
        requireNoComplaint();
        for (const std::size_t k : place.path)
            variable = childOf(variable, k);
        if (variable->data == nullptr)
            throw InputError(variables_[index].name + " is damaged: it has no values");
        sendInteger(variable->dims[0]);
        sendInteger(variable->dims[1]);

        const auto* const sparse =
            variable->class_type == MAT_C_SPARSE ? static_cast<const mat_sparse_t*>(variable->data) : nullptr;
        sendBlock(MAT_T_UINT32, sparse != nullptr ? sparse->jc : nullptr,
                  sparse != nullptr ? sparse->njc : 0);
        sendBlock(MAT_T_UINT32, sparse != nullptr ? sparse->ir : nullptr,
                  sparse != nullptr ? sparse->nir : 0);
        const void* const values = sparse != nullptr ? sparse->data : variable->data;
        const auto* const parts =
            variable->isComplex != 0 ? static_cast<const mat_complex_split_t*>(values) : nullptr;
        const std::size_t count = sparse != nullptr ? sparse->ndata : variable->dims[0] * variable->dims[1];
        sendBlock(variable->data_type, parts != nullptr ? parts->Re : values, count);
        sendBlock(variable->data_type, parts != nullptr ? parts->Im : nullptr, count);
    }

    void sendBlock(matio_types type, const void* numbers, std::size_t count) {
        sendInteger(numbers != nullptr && count > 0 ? kindOf(type) : 0);
        if (numbers == nullptr || count == 0)
            return;
        sendInteger(Mat_SizeOf(type));
        sendInteger(count);
        send_(numbers, count * Mat_SizeOf(type));
    }

    void sendInteger(std::uint64_t value) { send_(&value, sizeof value); }

    std::unique_ptr<mat_t, decltype(&Mat_Close)> file_;
    const Send& send_;
    std::vector<OwnedVariable> roots_;
    std::vector<Variable> variables_;
    std::vector<Place> places_;
    const matvar_t* loaded_ = nullptr;
};

void exportNamedFile(std::span<char* const> arguments, const Send& send) {
    Mat_LogInitFunc("nonzero", [](int level, const char* message) {
        if (level <= (MATIO_LOG_LEVEL_WARNING) && complaint().empty())
            complaint() = std::string_view(message).substr(0, std::string_view(message).find('\n'));
    });
    Exporter(arguments[0], send).run(arguments[1]);
}

constexpr IsolatedJob job{"nonzero-mat-reader", exportNamedFile};

/// glibc passes main()'s arguments to constructors too.
[[gnu::constructor]] void serve(int argc, char** argv) {
    serveIsolated(job, {argv, static_cast<std::size_t>(argc)});
}

} // namespace

std::unique_ptr<Source> exportMatFile(const std::string& path, const std::string& wanted, Allowance allowance,
                                      Progress& progress) {
    return runIsolated(job, {path, wanted}, allowance, progress);
}

} // namespace nonzero
