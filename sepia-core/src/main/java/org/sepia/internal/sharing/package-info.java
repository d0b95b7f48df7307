/** Shamir sharing: who holds shares, where the randomness comes from, and interpolation. */
@NullMarked
package org.sepia.internal.sharing;

import org.jspecify.annotations.NullMarked;
