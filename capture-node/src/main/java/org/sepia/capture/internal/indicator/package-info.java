/** Addresses, prefixes, domains, URLs and hashes, and the one spelling that each has as a key. */
@NullMarked
package org.sepia.capture.internal.indicator;

import org.jspecify.annotations.NullMarked;
