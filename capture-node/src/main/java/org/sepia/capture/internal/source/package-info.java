/**
 * Finds the files of an input, tells their format from their content, and hands each to its reader.
 */
@NullMarked
package org.sepia.capture.internal.source;

import org.jspecify.annotations.NullMarked;
