/**
 * The generated traffic of {@code sepia demo}, in address ranges that are reserved for
 * documentation.
 */
@NullMarked
package org.sepia.local.internal.demo;

import org.jspecify.annotations.NullMarked;
