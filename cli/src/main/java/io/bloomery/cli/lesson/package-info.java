/**
 * The demo, and nine lessons of a file each. A store that one of them needs is temporary. Every
 * figure of a lesson is measured as it runs, from fixed seeds, and is printed beside any formula
 * for it.
 *
 * <p>Start at {@link io.bloomery.cli.lesson.DemoCommand} or {@link
 * io.bloomery.cli.lesson.BitsLesson}.
 */
@NullMarked
package io.bloomery.cli.lesson;

import org.jspecify.annotations.NullMarked;
