/** A job's terms in plain words, for someone who must decide whether to take part. */
@NullMarked
package org.sepia.results.internal.explain;

import org.jspecify.annotations.NullMarked;
