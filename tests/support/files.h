/* Folders and the environment, the same on every system. Each fails the test if it cannot. */
#pragma once

/** Makes an empty folder the current one, to be removed when the test ends. A second call in a test
 *  does nothing. */
void test_enter_scratch_folder(void);

/** Makes the folder, and those above it, unless they exist. */
void test_make_folder(const char *path);

/** A `value` of NULL removes the variable. */
void test_set_env(const char *name, const char *value);
