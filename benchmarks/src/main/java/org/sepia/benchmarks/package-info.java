/** Benchmarks: the inner loops under JMH, and whole windows on generated inputs. */
@NullMarked
package org.sepia.benchmarks;

import org.jspecify.annotations.NullMarked;
