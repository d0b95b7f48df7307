/** The federation's terms as they change over time: editions, their jobs, and their windows. */
@NullMarked
package org.sepia.federation.internal.edition;

import org.jspecify.annotations.NullMarked;
