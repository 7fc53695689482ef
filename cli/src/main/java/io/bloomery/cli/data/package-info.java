/**
 * The commands that read and write rows: load, get, put, delete, scan and export. They reach a
 * store only through the public API, and only load and put create one.
 *
 * <p>Start at {@link io.bloomery.cli.data.GetCommand}.
 */
@NullMarked
package io.bloomery.cli.data;

import org.jspecify.annotations.NullMarked;
