/**
 * The catalogue of traffic features: their names, and the vectors and keys that they give. It reads
 * no traffic, so privacy peers can work out a job's bounds from it.
 */
@NullMarked
package org.sepia.federation.internal.feature;

import org.jspecify.annotations.NullMarked;
