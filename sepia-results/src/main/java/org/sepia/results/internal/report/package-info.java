/**
 * An input peer's history as one web page. What the page says is decided here; its scripts, which
 * are resources, only draw it.
 */
@NullMarked
package org.sepia.results.internal.report;

import org.jspecify.annotations.NullMarked;
