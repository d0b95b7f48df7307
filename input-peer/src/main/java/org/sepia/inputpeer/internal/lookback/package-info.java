/**
 * What an input peer keeps of past windows, for jobs with a longer period, a look-back, a replay or
 * questions. It stays on the member's own disk.
 */
@NullMarked
package org.sepia.inputpeer.internal.lookback;

import org.jspecify.annotations.NullMarked;
