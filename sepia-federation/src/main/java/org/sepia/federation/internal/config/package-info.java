/**
 * The files that operators write and exchange: the federation file, each peer's own file, keys and
 * cards.
 */
@NullMarked
package org.sepia.federation.internal.config;

import org.jspecify.annotations.NullMarked;
