/** Arithmetic modulo a prime, on single elements and on arrays, and elements as bytes. */
@NullMarked
package org.sepia.internal.field;

import org.jspecify.annotations.NullMarked;
