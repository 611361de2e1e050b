// For any table with a `project_id`. The parameter `@projectId` is null for every project.
export const IN_PROJECT = '(@projectId IS NULL OR project_id = @projectId)';

/** What belongs to no project shows in each. */
export const IN_PROJECT_OR_GLOBAL = '(@projectId IS NULL OR project_id IS NULL OR project_id = @projectId)';

export const PROJECT_NAME = '(SELECT name FROM projects WHERE projects.id = project_id) AS project';
