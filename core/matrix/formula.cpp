#include "core/matrix/formula.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

#include <muParser.h>

#include <format>
#include <numbers>

namespace nonzero {
namespace {

/// muparser would take "a = 3" for an assignment, which is always true.
bool assigns(std::string_view text) {
    for (auto place = text.find('='); place != std::string_view::npos; place = text.find('=', place + 1))
        if (text.substr(place, 2) != "==" &&
            (place == 0 || std::string_view("=<>!").find(text[place - 1]) == std::string_view::npos))
            return true;
    return false;
}

} // namespace

struct Formula::Evaluator {
    mu::Parser parser;
    double i = 1;
    double j = 1;
    double re = 1;
    double im = 0;
    double mag = 1;
};

Formula::Formula(const std::string& text, bool complexMatrix) : evaluator_(std::make_unique<Evaluator>()) {
    const auto refuse = [&](const std::string& cause) {
        throw InputError(std::format("cannot use {}: {}", quote(text), cause));
    };
    if (assigns(text))
        refuse("write == to compare");
    if (text.find("rnd") != std::string::npos)
        refuse("an edit must give the same result every time");
    auto& [parser, i, j, re, im, mag] = *evaluator_;
    int results = 0;
    try {
        for (const auto& [name, variable] :
             {std::pair("i", &i), {"j", &j}, {"a", &re}, {"re", &re}, {"im", &im}, {"mag", &mag}})
            parser.DefineVar(name, variable);
        parser.DefineConst("pi", std::numbers::pi);
        parser.DefineFun("mod", static_cast<double (*)(double, double)>(std::fmod));
        parser.DefineFun("floor", static_cast<double (*)(double)>(std::floor));
        parser.SetExpr(text);
        parser.Eval(results); // first, since after GetUsedVar it would let unknown names pass
        if (complexMatrix && parser.GetUsedVar().contains("a"))
            refuse("a is complex; use re, im and mag, and give a complex result as \"real, imaginary\"");
    } catch (const mu::ParserError& error) {
        refuse(error.GetCode() == mu::ecUNASSIGNABLE_TOKEN
                   ? quote(error.GetToken()) + " is not known; the names are a, i, j, re, im, mag and pi"
                   : error.GetMsg());
    }
    if (results > 2)
        refuse("it has more than a real and an imaginary part");
    complex_ = results == 2;
}

Formula::~Formula() = default;

Complex Formula::operator()(Index row, Index column, Complex value) {
    Evaluator& at = *evaluator_;
    at.i = row + 1.0;
    at.j = column + 1.0;
    at.re = value.re;
    at.im = value.im;
    at.mag = value.im == 0 ? std::fabs(value.re) : magnitude(value);
    if (!complex_)
        return at.parser.Eval();
    int results = 0;
    const double* const parts = at.parser.Eval(results);
    return {parts[0], parts[1]};
}

} // namespace nonzero
