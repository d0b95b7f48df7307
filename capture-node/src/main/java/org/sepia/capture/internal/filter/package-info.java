/** Selects flow records with expressions in nfdump's filter syntax. */
@NullMarked
package org.sepia.capture.internal.filter;

import org.jspecify.annotations.NullMarked;
