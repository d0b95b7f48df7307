/** Acting on results: files, a webhook, metrics and address lists, as the peer's file sets them. */
@NullMarked
package org.sepia.results.internal.outputs;

import org.jspecify.annotations.NullMarked;
