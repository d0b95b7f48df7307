/** The week of generated traffic that {@code sepia demo} computes, and what it tells of it. */
@NullMarked
package org.sepia.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
