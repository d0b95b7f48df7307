/** The tables of an input peer's own file. */
@NullMarked
package org.sepia.results.internal.config;

import org.jspecify.annotations.NullMarked;
