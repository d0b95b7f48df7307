/** Results and anomalies as text for a terminal. */
@NullMarked
package org.sepia.results.internal.text;

import org.jspecify.annotations.NullMarked;
