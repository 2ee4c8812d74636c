/* Why an example failed, in a form that a profile's author can judge. */
#ifndef KLEENE_HARNESS_PROBE_EVIDENCE_H
#define KLEENE_HARNESS_PROBE_EVIDENCE_H

#include "harness/fuzz/check.h"

/* Tries `c` on each row of its table alone. For the first on which the answer is a wrong row, it
 * appends the row and both answers to `out`. Otherwise it appends nothing. */
Status evidence_of_one_row(Checker *checker, Target *target, const Case *c, Buffer *out,
                           Error *err);

#endif
