/**
 * The privacy peer that runs for months: its journal, and each batch's life from the first
 * submission to the ending.
 */
@NullMarked
package org.sepia.privacypeer.internal.daemon;

import org.jspecify.annotations.NullMarked;
