// Quiet sounds, made by the browser.

import { inputById } from "../lib/dom.js";
import { soundsOn } from "../lib/memory.js";

const VOLUME = 0.05;
const REST_AFTER_MS = 3000;
/** The pitches of each sound's notes, and the seconds that each lasts. @type {Record<Sound, [number[], number]>} */
const SOUNDS = {
  card: [[240], 0.04],
  chips: [[2300, 2900, 2500], 0.03],
  turn: [[660, 880], 0.11],
  win: [[523, 659, 784], 0.11],
};
const toggle = inputById("sounds");
/** @type {AudioContext | undefined} */
let audio;
let resting = 0;

toggle.checked = soundsOn.get() !== "off";
toggle.addEventListener("change", () => {
  soundsOn.set(toggle.checked ? "on" : "off");
  sound("turn");
});

/** @param {Sound} name */
export function sound(name) {
  // A browser allows no sound before the first click or key.
  if (!toggle.checked || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  audio.resume();
  // An open output costs a phone's battery, even while it is silent.
  clearTimeout(resting);
  resting = setTimeout(() => audio?.suspend(), REST_AFTER_MS);
  const [pitches, seconds] = SOUNDS[name];
  for (const [index, frequency] of pitches.entries()) {
    const start = audio.currentTime + index * seconds;
    const [note, level] = [
      new OscillatorNode(audio, { frequency, type: "triangle" }),
      audio.createGain(),
    ];
    level.gain
      .setValueAtTime(VOLUME, start)
      .exponentialRampToValueAtTime(0.001, start + 2 * seconds);
    note.connect(level).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * seconds);
  }
}
