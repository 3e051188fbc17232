import type { AgentConfig } from '@muster/domain';
import { limitReached } from '../conversation/usage.ts';
import { LiveRun } from '../reporter/live-run.ts';
import type { Engine, Run, RunOutcome, Turn, TurnResult, Usage } from '../sdk-types/api.ts';
import { addTokens, NO_TOKENS } from '../state/tokens.ts';
import { closesItem, readAnswer, type Stake, writeBriefing } from './briefing.ts';

/** What one run needs from the loop around it. */
export interface Assignment extends Stake {
  objective: string;
  /** The goal that began the conversation, where a prompt resumes one. */
  earlierGoal?: string;
  /** What the server adds to a goal, such as a handover. */
  briefing?: string;
  maxIterations: number;
  /** A goal opens a conversation; a prompt resumes one. */
  isGoal: boolean;
  cwd: string;
  config(): AgentConfig;
  hasPrompts(): boolean;
  /** The Lead's waiting prompts, which count as accepted from now on. */
  takePrompts(): string[];
  memory(): unknown;
  remember(memory: unknown): void;
}

export interface RunEnding {
  outcome: RunOutcome;
  stopReason?: string;
  summary?: string;
  /** The engine said that the goal is met. */
  done?: boolean;
}

/** The iterations of one run. */
export class Job {
  private readonly halting = new AbortController();
  private halted: RunEnding | undefined;
  private spent: Usage = {};
  /** What the server makes of the tokens. */
  private estimatedUsd = 0;
  private briefedOn: string | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly assignment: Assignment,
  ) {}

  halt(outcome: RunOutcome, stopReason: string): void {
    this.halted ??= { outcome, stopReason };
    this.halting.abort(new Error(stopReason));
  }

  async work(run: Run): Promise<RunEnding> {
    const { maxIterations, hasPrompts } = this.assignment;
    let summary: string | undefined;
    for (let iteration = 1; !this.halted; iteration++) {
      const { answer, status, reason, rest } = await this.iterate(run, iteration);
      summary = answer || summary;
      if (this.halted) break;
      const limit = this.limit();
      const last = iteration >= maxIterations ? `maxIterations reached: ${maxIterations}.` : undefined;
      if (status === 'failed' || status === 'continue') {
        const stopReason = limit ?? (status === 'failed' ? (reason ?? 'The engine failed.') : last);
        if (stopReason) return { outcome: 'failed', stopReason, summary };
      } else if (limit || last || !hasPrompts()) {
        const outcome = status === 'needs_human' ? status : 'completed';
        return {
          outcome,
          stopReason: limit ?? reason,
          summary,
          done: status === 'done' && closesItem(this.assignment, rest),
        };
      }
    }
    return { ...(this.halted as RunEnding), summary };
  }

  private async iterate(run: Run, iteration: number): Promise<TurnResult & { rest?: string }> {
    const { objective, workItem, cwd, config, memory, remember, maxIterations } = this.assignment;
    const before = this.spent;
    const charge = (usage: Usage): void => {
      this.spent = addUsage(before, usage);
      run.usage(this.spent);
    };
    let answered = false;
    const enforce = (): void => {
      const limit = !answered && this.limit();
      if (limit) this.halt('failed', limit);
    };
    const { maxCostUsd } = config();
    let recorded: string | undefined;
    run.progress(`Iteration ${iteration} of at most ${maxIterations}`, { iteration });
    const turn: Turn = {
      ...{ objective, workItem, iteration, cwd, remember },
      prompt: this.promptFor(run, iteration),
      config: config(),
      budgetUsd: maxCostUsd && maxCostUsd - (before.costUsd ?? 0),
      signal: this.halting.signal,
      memory: memory(),
      run: watchAnswers(run, (text) => {
        recorded = text;
      }),
      usage: (usage) => {
        charge(usage);
        enforce();
        void this.estimateCost(run).then(enforce);
      },
    };
    const result = await attempt(this.engine, turn);
    answered = true;
    const { answer, status, rest } = readAnswer(result.answer ?? '');
    if (answer && answer !== recorded) run.message('assistant', answer);
    if (result.usage) charge(result.usage);
    await Promise.all([run.snapshot(), this.estimateCost(run)]);
    return { answer, status: result.status ?? status, reason: result.reason, rest };
  }

  private limit(): string | undefined {
    const costUsd = Math.max(this.spent.costUsd ?? 0, this.estimatedUsd);
    return limitReached({ ...this.spent, costUsd }, this.assignment.config());
  }

  /** Only the server has the prices. It is asked where a limit needs them and the engine states no cost. */
  private async estimateCost(run: Run): Promise<void> {
    const { models, costUsd } = this.spent;
    const needed = models && costUsd === undefined && this.assignment.config().maxCostUsd !== undefined;
    if (needed && run instanceof LiveRun) this.estimatedUsd = (await run.pricedCost()) ?? this.estimatedUsd;
  }

  /** An engine that remembers nothing is given everything each time. */
  private promptFor(run: Run, iteration: number): string {
    const { objective, workItem, earlierGoal, briefing, isGoal, config, takePrompts, memory } = this.assignment;
    const forgetful = memory() === undefined;
    const prompts = takePrompts();
    for (const text of isGoal && iteration === 1 ? [objective, ...prompts] : prompts) run.message('user', text);
    const rules = JSON.stringify(config());
    const briefed = rules === this.briefedOn && !forgetful;
    this.briefedOn = rules;
    const asked = isGoal || iteration > 1 ? objective : undefined;
    const retold = forgetful ? [earlierGoal, asked, briefing].filter(Boolean).join('\n\n') : '';
    const goal = retold ? { objective: retold, workItem } : undefined;
    return writeBriefing({ goal, stake: this.assignment, prompts, config: briefed ? undefined : config() });
  }
}

async function attempt(engine: Engine, turn: Turn): Promise<TurnResult> {
  try {
    const result = await engine(turn);
    return typeof result === 'string' ? { answer: result } : (result ?? {});
  } catch (error) {
    return { status: 'failed', reason: error instanceof Error ? error.message : String(error) };
  }
}

/** The run as an engine sees it: its answers lose their status line, and one recorded already is not recorded again. */
function watchAnswers(run: Run, onAnswer: (text: string) => void): Run {
  const message: Run['message'] = (role, text) => {
    const shown = role === 'assistant' ? readAnswer(text).answer : text;
    if (role === 'assistant') onAnswer(shown);
    if (shown) run.message(role, shown);
  };
  return new Proxy(run, {
    get: (target, key: keyof Run) => {
      const member = key === 'message' ? message : target[key];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

const FIGURES = ['inputTokens', 'outputTokens', 'costUsd'] as const;

/** A figure that neither side has stays absent: unknown is not zero. */
function addUsage(before: Usage, more: Usage): Usage {
  const known = FIGURES.filter((figure) => before[figure] !== undefined || more[figure] !== undefined);
  const sums = Object.fromEntries(known.map((figure) => [figure, (before[figure] ?? 0) + (more[figure] ?? 0)]));
  const { models } = addTokens({ ...NO_TOKENS, models: before.models }, { ...NO_TOKENS, models: more.models });
  return { ...sums, ...(models && { models }) };
}
