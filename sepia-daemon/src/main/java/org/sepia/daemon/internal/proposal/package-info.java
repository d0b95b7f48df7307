/**
 * How a new edition travels: a member proposes it, the privacy peers hold it, and each member
 * fetches and reviews it. Only a member's operator installs one.
 */
@NullMarked
package org.sepia.daemon.internal.proposal;

import org.jspecify.annotations.NullMarked;
