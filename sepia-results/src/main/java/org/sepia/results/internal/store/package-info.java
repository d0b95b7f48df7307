/** How each job ended in each window: stored, rendered, and handed to whatever acts on it. */
@NullMarked
package org.sepia.results.internal.store;

import org.jspecify.annotations.NullMarked;
