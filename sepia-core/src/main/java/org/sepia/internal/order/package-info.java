/** Oblivious shuffling and sorting. */
@NullMarked
package org.sepia.internal.order;

import org.jspecify.annotations.NullMarked;
