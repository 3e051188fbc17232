import { expect, test } from 'vitest';
import { Step } from '../../src/conversation/step.ts';
import { takeStep } from '../../src/conversation/take-step.ts';
import { newConversation } from '../../src/state/conversation.ts';

const can = { deny: true, stop: true, steer: true, contextChars: 1000, continuations: 8, tokens: true, cost: true };

function talk(given = {}) {
  const conversation = newConversation('s1', 0);
  let runs = 0;
  const circumstances = { host: 'box', engine: 'any', can, now: 0, newRunId: () => `r${++runs}`, ...given };
  return (text, branch = 'main') => {
    const probe = { probedAt: runs, snapshot: { repo: { name: 'shop' }, branch, files: [] } };
    const step = new Step({ kind: 'prompt', text, byClient: false }, conversation, { probe }, circumstances);
    takeStep(step);
    const { mentions, continues } = step.events.find(({ type }) => type === 'run.started').data;
    return {
      item: conversation.item?.key,
      mentions,
      continues,
      reminded: /report_work/.test(step.reply.context.join()),
    };
  };
}

test('a mention keeps the item in hand and reminds the model, and a request replaces it', () => {
  const say = talk({ canReportWork: true });
  expect(
    ['Fix #42', 'Same style as #17, for #42', 'Go with option #2', 'Now fix #43'].map((text) => say(text)),
  ).toEqual([
    { item: '#42', reminded: false },
    { item: '#42', continues: 'r1', mentions: ['#17'], reminded: true },
    { item: '#42', continues: 'r2', reminded: false },
    { item: '#43', reminded: false },
  ]);
});

test('a private conversation sends no mention, and a model without the tool is not told of it', () => {
  expect(talk({ private: true })('Same style as #17')).toEqual({ reminded: false });
});

test("a branch in lower case names an item once its tracker's keys are known", () => {
  const say = talk();
  expect(say('Tidy up', 'ana/eng-122-footer').item).toBeUndefined();
  expect(say('Go on, as in ENG-7', 'ana/eng-123-login').item).toBe('ENG-123');
});
