/** Circuits on bit-sliced shares: 64 elements to a word, and one array for each bit of a number. */
@NullMarked
package org.sepia.internal.bits;

import org.jspecify.annotations.NullMarked;
