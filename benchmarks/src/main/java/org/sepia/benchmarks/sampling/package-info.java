/** The samplers on generated traffic: their errors, and what a slow IDS gets to see. */
@NullMarked
package org.sepia.benchmarks.sampling;

import org.jspecify.annotations.NullMarked;
