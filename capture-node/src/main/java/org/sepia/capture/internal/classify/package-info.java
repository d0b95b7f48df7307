/**
 * Tells a flow's application by the sizes of its first four packets, with Naive Bayes (Santiago del
 * Rio et al., IMC 2012).
 */
@NullMarked
package org.sepia.capture.internal.classify;

import org.jspecify.annotations.NullMarked;
