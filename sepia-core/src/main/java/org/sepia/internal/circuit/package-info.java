/**
 * Algorithms on arrays of shares that take several rounds: powers, table look-ups, random masks,
 * comparison and conversion.
 */
@NullMarked
package org.sepia.internal.circuit;

import org.jspecify.annotations.NullMarked;
