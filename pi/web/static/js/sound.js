// Voice calls and little tunes from the browser. Only the newest is ever heard, so they can't pile up.

import { change } from "./store.js";
import { LANGUAGE, msg } from "./words.js";

// Notes in semitones above middle A, and how long each lasts.
const TUNES = {
  roll: { notes: [3, 10], seconds: 0.08 },
  died: { notes: [-2, -9], seconds: 0.13 },
  bank: { notes: [3, 7, 10, 15], seconds: 0.08 },
  crash: { notes: [-2, -5, -8, -11, -19], seconds: 0.15, wave: "sawtooth" },
  question: { notes: [5, 0, 9], seconds: 0.14 },
  win: { notes: [3, 3, 7, 10, 15, 10, 15, 19], seconds: 0.13 },
};

let audio = null;
let playing = [];

export const audible = () => audio !== null;

/** Must be called from a tap: Safari starts neither sound nor speech without one. */
export function toggleSound() {
  window.speechSynthesis?.cancel();
  // An iPhone that is set to silent mutes Web Audio, unless the page says that it plays media.
  if (navigator.audioSession) navigator.audioSession.type = audio ? "auto" : "playback";
  audio?.close();
  audio = audio ? null : new AudioContext();
  if (audio) {
    play(TUNES.roll);
    speak(msg("Sound is on."));
  }
  change({});
}

function play({ notes, seconds, wave = "triangle" }) {
  audio.resume();
  for (const old of playing) old.disconnect();
  playing = notes.map((note, index) => {
    const start = audio.currentTime + index * seconds;
    const tone = audio.createOscillator();
    const volume = audio.createGain();
    tone.type = wave;
    tone.frequency.value = 440 * 2 ** (note / 12);
    volume.gain.setValueAtTime(0.18, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * seconds);
    return volume;
  });
}

// Apple lists its joke voices and its robotic old ones first, and these are the names that they share.
const ODD_VOICES = /^com\.apple\.(eloquence|speech\.synthesis\.voice)\./;

/** The most fitting voice. Safari marks every one as the default, so that mark counts for least. */
function bestOf(voices) {
  function merit({ lang, voiceURI, default: isDefault }) {
    const tag = lang.replace("_", "-");
    const tests = [
      tag.split("-")[0] === LANGUAGE.split("-")[0],
      !ODD_VOICES.test(voiceURI),
      navigator.languages.includes(tag),
      isDefault,
    ];
    return tests.reduce((total, passed) => 2 * total + Number(passed), 0);
  }
  return [...voices].sort((a, b) => merit(b) - merit(a))[0] ?? null;
}

function speak(words) {
  if (!window.speechSynthesis) return;
  // Some voices are spoken by a server on the internet, which must not be sent the players' names.
  const voices = speechSynthesis.getVoices();
  const local = voices.filter((voice) => voice.localService);
  if (voices.length && !local.length) return;
  const utterance = new SpeechSynthesisUtterance(words.replace(/[<>]/g, " ")); // some engines obey markup
  utterance.lang = LANGUAGE;
  utterance.voice = bestOf(local);
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

function tuneFor(kinds, last) {
  if (kinds.has("win")) return TUNES.win;
  if (kinds.has("question")) return TUNES.question;
  if (kinds.has("stop")) return TUNES.bank;
  if (!kinds.has("roll")) return null;
  if (last?.effect === "crash" || last?.effect === "bust") return TUNES.crash;
  return last?.dead.includes(true) ? TUNES.died : TUNES.roll;
}

export function sound(kinds, words, roll) {
  if (!audio) return;
  const tune = tuneFor(kinds, roll);
  if (tune) play(tune);
  if (words) speak(words);
}
