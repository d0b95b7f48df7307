/**
 * The generated traffic of {@code sepia demo}, in address ranges and AS numbers that are reserved
 * for documentation. Not API.
 */
@NullMarked
package org.sepia.local.demo;

import org.jspecify.annotations.NullMarked;
