/**
 * The input peer that runs unattended: it closes windows, journals and delivers their shares, and
 * gathers their results.
 */
@NullMarked
package org.sepia.inputpeer.internal.daemon;

import org.jspecify.annotations.NullMarked;
