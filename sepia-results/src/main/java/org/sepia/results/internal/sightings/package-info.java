/** What is known of each revealed key over time: when, how often and how widely it was seen. */
@NullMarked
package org.sepia.results.internal.sightings;

import org.jspecify.annotations.NullMarked;
