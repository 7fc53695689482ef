/**
 * The report: one HTML file that needs no network. Every list in it has a cap, so its size does not
 * grow with the store, and every stored byte passes through {@link io.bloomery.cli.report.Html}.
 */
@NullMarked
package io.bloomery.cli.report;

import org.jspecify.annotations.NullMarked;
