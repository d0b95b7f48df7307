/**
 * {@code sepia demo}: its jobs, its summary and its generated traffic, in address ranges that are
 * reserved for documentation.
 */
@NullMarked
package org.sepia.local.internal.demo;

import org.jspecify.annotations.NullMarked;
