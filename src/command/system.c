/* system.c: the list of modules that define ⎕ names. */
#include "io/system.h"

#include <time.h>

#include "fio/fio.h"
#include "quad/in_apl.h"
#include "value/namespace.h"
#include "workspace/library.h"

extern const SystemNames setting_names;
extern const SystemNames status_names;
extern const SystemNames definition_names;
extern const SystemNames trap_names;
extern const SystemNames event_names;
extern const SystemNames character_names;
extern const SystemNames conversion_names;
extern const SystemNames fio_names;
extern const SystemNames io_names;
extern const SystemNames foreign_names;
extern const SystemNames csv_names;
extern const SystemNames regex_names;
extern const SystemNames search_names;
extern const SystemNames json_names;
extern const SystemNames variant_names;
extern const SystemNames text_file_names;
extern const SystemNames namespace_names;
extern const SystemNames transfer_names;
extern const SystemNames names_in_apl;
extern const SystemNames exact_cover_names;
extern const SystemNames limit_names;
extern const SystemNames left_out_names;
extern const SystemNames text_names;
extern const SystemNames representation_names;
extern const SystemNames dyalog_setting_names;
extern const SystemNames dyalog_names;
extern const SystemNames fix_names;

static const SystemNames *const modules[] = {
    &setting_names,        &status_names,      &definition_names,
    &trap_names,           &event_names,       &character_names,
    &conversion_names,     &fio_names,         &io_names,
    &foreign_names,        &csv_names,         &regex_names,
    &search_names,         &json_names,        &variant_names,
    &text_file_names,      &namespace_names,   &transfer_names,
    &names_in_apl,         &exact_cover_names, &limit_names,
    &left_out_names,       &text_names,        &representation_names,
    &dyalog_setting_names, &dyalog_names,      &fix_names,
};

int64_t clock_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void reset_variables(System *system)
{
    cell_replace(&system->latent, cell_none());
    cell_replace(&system->prompt_fill, cell_character(' '));
    system->time_zone_known = false;
}

bool system_install(Interpreter *apl)
{
    apl->system = memory_zeroed(&apl->engine, 1, sizeof(System));
    if (!apl->system)
        return false;
    apl->system->arguments = cell_none();
    apl->system->started = clock_microseconds();
    reset_variables(apl->system);
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (!register_system_names(apl, modules[i]->names, modules[i]->count))
            return false;
    return true;
}

void system_clear(Interpreter *apl)
{
    Workspace *workspace = apl->system->workspace;

    forget_functions_in_apl(apl->system);
    interpreter_clear(apl);
    reset_variables(apl->system);
    collect_cycles(&apl->engine);
    if (workspace) {
        workspace->title.name[0] = '\0';
        workspace->copied_count = 0;
    }
}

void system_destroy(Interpreter *apl)
{
    if (!apl->system)
        return;
    forget_functions_in_apl(apl->system);
    files_destroy(apl, stderr);
    if (apl->system->workspace)
        memory_free(apl->system->workspace->copied);
    memory_free(apl->system->workspace);
    reset_variables(apl->system);
    cell_release(&apl->system->arguments);
    cell_release(&apl->system->null); /* It outlasts )CLEAR, for )LOAD to have the same one. */
    memory_free(apl->system->user_commands);
    if (apl->system->letters)
        freelocale(apl->system->letters);
    memory_free(apl->system);
    apl->system = NULL;
}
