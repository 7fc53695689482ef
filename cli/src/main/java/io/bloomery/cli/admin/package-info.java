/**
 * The commands that look after a store: verify, repair, compact and refilter. Only compact and
 * refilter change it, and repair writes a new one.
 *
 * <p>Start at {@link io.bloomery.cli.admin.VerifyCommand}.
 */
@NullMarked
package io.bloomery.cli.admin;

import org.jspecify.annotations.NullMarked;
