/**
 * How privacy peers exchange shares: the session, its lanes, and the chunked rounds that run on
 * them. Everything that crosses the network between privacy peers is written and read here.
 */
@NullMarked
package org.sepia.internal.engine;

import org.jspecify.annotations.NullMarked;
