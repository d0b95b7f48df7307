/**
 * Vectors and key/weight tables, as editors and spreadsheets save them. What has two readings is
 * refused or reported, never guessed in silence.
 */
@NullMarked
package org.sepia.capture.internal.plain;

import org.jspecify.annotations.NullMarked;
