/**
 * The binary files of nfdump 1.6 (layout 1) and 1.7 (layout 2), read front to back so that any
 * stream will do. Every size in a file is checked before it is used.
 */
@NullMarked
package org.sepia.capture.internal.nfcapd;

import org.jspecify.annotations.NullMarked;
