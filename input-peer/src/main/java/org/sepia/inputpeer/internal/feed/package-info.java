/** Continuous feeds: from the sources in a peer's file to one summary for each window. */
@NullMarked
package org.sepia.inputpeer.internal.feed;

import org.jspecify.annotations.NullMarked;
