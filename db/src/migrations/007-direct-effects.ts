/** A call by name is parsed and planned each time, which costs more than the effects that nearly every report has. */
export const directEffects = `
create or replace function apply_effects(workspace integer, base bigint, due jsonb) returns jsonb language plpgsql as $$
declare
  event jsonb;
  agent text;
  event_position bigint;
  effect jsonb;
  warning text;
  warnings jsonb := '[]';
begin
  for i in 0 .. jsonb_array_length(due) - 1 loop
    event := due->i;
    agent := event->>'instanceId';
    event_position := base + (event->>'position')::bigint;
    for j in 0 .. jsonb_array_length(event->'effects') - 1 loop
      effect := event->'effects'->j;
      case effect->>'effect'
        when 'open' then warning := effect_open(workspace, agent, event_position, effect);
        when 'start' then warning := effect_start(workspace, agent, event_position, effect);
        when 'end' then warning := effect_end(workspace, agent, event_position, effect);
        else execute format('select %I($1, $2, $3, $4)', 'effect_' || (effect->>'effect')) into warning
          using workspace, agent, event_position, effect;
      end case;
      if warning is not null then
        warnings := warnings || jsonb_build_array(jsonb_build_array(event_position, warning));
      end if;
    end loop;
  end loop;
  return warnings;
end $$;
`;
