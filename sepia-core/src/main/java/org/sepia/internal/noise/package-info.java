/** Noise for differential privacy, drawn on shares from random bits that the roster fixes. */
@NullMarked
package org.sepia.internal.noise;

import org.jspecify.annotations.NullMarked;
