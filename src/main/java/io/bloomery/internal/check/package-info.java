/** Checks of the arguments that users pass to a store or a stand-alone filter. */
@NullMarked
package io.bloomery.internal.check;

import org.jspecify.annotations.NullMarked;
