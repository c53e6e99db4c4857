#pragma once

#include "core/io/reading.hpp"

namespace nonzero {

/// A choice that overrules what is inferred from a file.
struct Override {
    const char* name;  ///< of the option, and in a workspace
    const char* label; ///< in a form, with & before its key
    const char* help;
};

/// Calls visit(override, table, field) for each.
template <class Options, class Visit>
void forEachOverride(Options& options, Visit visit) {
    visit({"index-base", "&Indices count", "Where the indices of triplets or a graph start"}, indexBases,
          options.indexBase);
    visit({"symmetry", "&Stored entries are", "How to mirror the stored entries"}, symmetries,
          options.symmetry);
    visit({"duplicates", "Repeated &entries are", "What becomes of repeated entries"}, duplicateRules,
          options.duplicates);
    visit({"header", "The first &line is", "Whether a list opens with its sizes or titles"}, headerChoices,
          options.header);
    visit({"ids", "&Node ids are", "What a graph's node ids are"}, idChoices, options.labelled);
    visit({"decimal-mark", "The &decimal mark is", "In triplets and tables"}, decimalMarks,
          options.decimalMark);
    visit({"columns", "The &columns are", "What a list's columns hold"}, columnChoices, options.columns);
    visit({"hash", "Among names, #&word is", "What #word is among named nodes"}, hashChoices,
          options.hashNames);
    visit({"compressed", "A bare .np&z is stored", "In an .npz that names no format"}, compressedChoices,
          options.byColumns);
}

} // namespace nonzero
