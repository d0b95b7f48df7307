/**
 * What the privacy peers agree on about a batch, and how a leader decides what to propose. No
 * state, no clock.
 */
@NullMarked
package org.sepia.privacypeer.internal.agreement;

import org.jspecify.annotations.NullMarked;
