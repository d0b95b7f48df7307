/** What an input peer has shared, and why not where it has not. It outlives every process. */
@NullMarked
package org.sepia.inputpeer.internal.daemon.journal;

import org.jspecify.annotations.NullMarked;
